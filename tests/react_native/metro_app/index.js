import './more_cases';
import './cases/all';
